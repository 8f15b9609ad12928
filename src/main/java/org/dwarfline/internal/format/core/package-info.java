/** Reads Linux's ELF core dumps: their notes and their memory. */
package org.dwarfline.internal.format.core;
