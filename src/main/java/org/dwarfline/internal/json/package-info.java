/** The JSON shape that the commands share. */
@NullMarked
package org.dwarfline.internal.json;

import org.jspecify.annotations.NullMarked;
