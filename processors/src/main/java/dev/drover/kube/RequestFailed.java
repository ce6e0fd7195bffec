package dev.drover.kube;

/** A request that had to succeed did not. */
public final class RequestFailed extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final transient Reply reply;

    RequestFailed(Reply reply) {
        super(reply.message(), null, false, false);
        this.reply = reply;
    }

    public Reply reply() {
        return reply;
    }
}
