/** Queries by source line, by function name and for variables. */
package org.dwarfline.internal.query;
