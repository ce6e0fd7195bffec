package dev.drover.kube.http;

import java.util.concurrent.CompletableFuture;

/** A reader that passes a response on to someone else, and so takes it no faster than they do. It has no size limit. */
public interface PacedReader extends HttpCall.Reader {
    /** The most that a response with another status than 200 may have, since that is held whole. */
    int MAX_ERROR_BYTES = 1 << 20;

    /** Called before {@link #onStart}. */
    void onContentType(String contentType);

    /** Asked after each chunk. Until the result completes, the server sends at most its flow-control window. */
    CompletableFuture<?> capacity();
}
