/** Finds and verifies the files that hold a binary's debug information. Not API. */
@NullMarked
package org.dwarfline.internal.locate;

import org.jspecify.annotations.NullMarked;
