package dev.drover.sandbox;

import org.jspecify.annotations.Nullable;

/** The sandbox could not do what was asked. The message is one line, with the cause and, if known, the remedy. */
public final class SandboxException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    SandboxException(String message) {
        this(message, null);
    }

    SandboxException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
