package dev.drover.kube;

/** A request that had to succeed did not. */
public final class RequestFailed extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final int code;

    RequestFailed(Reply reply) {
        this(reply.code(), reply.message());
    }

    RequestFailed(int code, String message) {
        super(message, null, false, false);
        this.code = code;
    }

    /** The HTTP status, or 0 if there was no answer. */
    public int code() {
        return code;
    }
}
