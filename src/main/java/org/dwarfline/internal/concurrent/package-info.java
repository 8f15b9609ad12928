/** Parallel loops, an ordered pipeline and lazy values. */
package org.dwarfline.internal.concurrent;
