/** The commands that stand in for GNU addr2line and llvm-symbolizer. */
@NullMarked
package org.dwarfline.cli.dropin;

import org.jspecify.annotations.NullMarked;
