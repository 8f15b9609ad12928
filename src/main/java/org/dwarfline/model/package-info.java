/** The immutable values that look-ups return. */
@NullMarked
package org.dwarfline.model;

import org.jspecify.annotations.NullMarked;
