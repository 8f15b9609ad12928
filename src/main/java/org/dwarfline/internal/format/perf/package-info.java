/** Reads perf.data, with no symbolization. Not API. */
@NullMarked
package org.dwarfline.internal.format.perf;

import org.jspecify.annotations.NullMarked;
