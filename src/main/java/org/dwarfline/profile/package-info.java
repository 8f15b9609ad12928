/** Reads and symbolizes profiles, and writes them as folded stacks, flame graphs, pprof or AutoFDO. */
@NullMarked
package org.dwarfline.profile;

import org.jspecify.annotations.NullMarked;
