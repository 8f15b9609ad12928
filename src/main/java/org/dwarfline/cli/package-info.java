/** The command line: arguments in, text out. Not API. */
@NullMarked
package org.dwarfline.cli;

import org.jspecify.annotations.NullMarked;
