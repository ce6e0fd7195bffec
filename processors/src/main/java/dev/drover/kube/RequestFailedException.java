package dev.drover.kube;

/** Thrown when an API request that had to succeed got an error status or no response. */
public final class RequestFailedException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final transient ApiResponse response;

    public RequestFailedException(ApiResponse response) {
        super(response.message(), null, false, false);
        this.response = response;
    }

    public ApiResponse response() {
        return response;
    }
}
