/** Primitive collections, and maps of address ranges. */
package org.dwarfline.internal.collect;
