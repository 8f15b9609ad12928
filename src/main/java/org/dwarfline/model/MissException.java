package org.dwarfline.model;

import java.io.IOException;

/** A failure that becomes the {@link Miss} of the answers that it costs. */
public final class MissException extends IOException {
    private static final long serialVersionUID = 1;

    private final Miss.Reason reason;

    public MissException(Miss miss) {
        this(miss.reason(), miss.detail());
    }

    public MissException(Miss.Reason reason, String detail) {
        super(detail);
        this.reason = reason;
    }

    public Miss miss() {
        return new Miss(reason, String.valueOf(getMessage()));
    }
}
