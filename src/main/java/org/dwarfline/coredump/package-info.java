/** Reads the stacks of a Linux core dump. Start at {@link org.dwarfline.coredump.CoreDump}. */
@NullMarked
package org.dwarfline.coredump;

import org.jspecify.annotations.NullMarked;
