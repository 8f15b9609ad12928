/** Runs a symbolization job over JSON Lines. */
package org.dwarfline.internal.batch;
