/** Runs a symbolization job over JSON Lines. */
@NullMarked
package org.dwarfline.batch;

import org.jspecify.annotations.NullMarked;
