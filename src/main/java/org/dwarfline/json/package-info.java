/** The JSON shape that the commands share. */
@NullMarked
package org.dwarfline.json;

import org.jspecify.annotations.NullMarked;
