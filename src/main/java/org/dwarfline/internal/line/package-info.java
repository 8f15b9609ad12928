/** Line programs, with the few unit attributes that they need, in pure Java. */
package org.dwarfline.internal.line;
