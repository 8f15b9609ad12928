package org.dwarfline.backtrace;

/**
 * Text that a pattern may read only so many times over. A frame's symbol and path may hold any character, so on a long
 * line that repeats the start of a frame, its pattern would backtrack for hours.
 */
final class BoundedText implements CharSequence {
    /** The pattern has given up on the text. */
    static final class Exhausted extends RuntimeException {
        private static final long serialVersionUID = 1;

        private Exhausted() {
            super(null, null, false, false);
        }
    }

    /** Nothing takes long on a text of this length, and a plain string is read faster. */
    private static final int SHORT = 256;

    private static final int MAX_PASSES = 128;

    private final String text;
    private long readsLeft;

    private BoundedText(String text) {
        this.text = text;
        readsLeft = (long) MAX_PASSES * text.length();
    }

    /** For one matcher. */
    static CharSequence of(String text) {
        return text.length() <= SHORT ? text : new BoundedText(text);
    }

    @Override
    public char charAt(int index) {
        if (--readsLeft < 0) {
            throw new Exhausted();
        }
        return text.charAt(index);
    }

    @Override
    public int length() {
        return text.length();
    }

    @Override
    public CharSequence subSequence(int start, int end) {
        return text.substring(start, end);
    }

    @Override
    public String toString() {
        return text;
    }
}
