package dev.drover.core;

import org.jspecify.annotations.Nullable;

/** A failure that a user can act on. Its message is one line, which names the cause and, if known, the remedy. */
public final class DroverException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public DroverException(String message) {
        this(message, null);
    }

    public DroverException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
