/** Reads and writes pprof's messages, with no symbolization. Not API. */
@NullMarked
package org.dwarfline.internal.format.pprof;

import org.jspecify.annotations.NullMarked;
