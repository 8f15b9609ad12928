/** Symbol tables by address and by name, and demangling. */
package org.dwarfline.internal.symbol;
