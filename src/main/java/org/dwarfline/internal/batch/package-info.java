/** Runs a symbolization job over JSON Lines. */
@NullMarked
package org.dwarfline.internal.batch;

import org.jspecify.annotations.NullMarked;
