/** Storage past 2 GiB, inflating, and a bounds-checked reader. Not API. */
@NullMarked
package org.dwarfline.internal.io;

import org.jspecify.annotations.NullMarked;
