/** The flat look-up tables: building them from a unit, and searching them. */
package org.dwarfline.internal.table;
