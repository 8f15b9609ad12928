/** Symbol tables by address and by name, and demangling. */
@NullMarked
package org.dwarfline.internal.symbol;

import org.jspecify.annotations.NullMarked;
