/** Cursors over a file's DWARF entries, through libdw. Start at {@link org.dwarfline.dwarf.Dwarf}. */
@NullMarked
package org.dwarfline.dwarf;

import org.jspecify.annotations.NullMarked;
