/** Parallel loops, an ordered pipeline and lazy values. */
@NullMarked
package org.dwarfline.internal.concurrent;

import org.jspecify.annotations.NullMarked;
