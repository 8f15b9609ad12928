/** Who owns an open file, when it is stale, and the memory budget. */
package org.dwarfline.internal.cache;
