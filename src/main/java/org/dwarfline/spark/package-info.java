/** Symbolizes a Spark table. Only this package needs Spark. */
@NullMarked
package org.dwarfline.spark;

import org.jspecify.annotations.NullMarked;
