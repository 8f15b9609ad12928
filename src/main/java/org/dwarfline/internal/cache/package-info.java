/** Who owns an open file, when it is stale, and the memory budget. */
@NullMarked
package org.dwarfline.internal.cache;

import org.jspecify.annotations.NullMarked;
