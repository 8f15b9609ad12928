/** Reads the heap profiles of jemalloc and gperftools, with no symbolization. Not API. */
@NullMarked
package org.dwarfline.internal.format.heap;

import org.jspecify.annotations.NullMarked;
