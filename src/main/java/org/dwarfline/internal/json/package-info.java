/** The JSON shape that the commands share. */
package org.dwarfline.internal.json;
