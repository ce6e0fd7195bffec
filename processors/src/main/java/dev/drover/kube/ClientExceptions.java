package dev.drover.kube;

import static java.util.Objects.requireNonNullElse;

import dev.drover.core.DroverException;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeoutException;

/** Extracts the HTTP status and a readable cause from the exceptions that Kubernetes clients throw. */
public final class ClientExceptions {
    private ClientExceptions() {}

    /** The HTTP status behind a failure, or 0 if there was no response. */
    public static int code(Throwable failure) {
        for (Throwable each = failure; each != null; each = each.getCause()) {
            if (each instanceof RequestFailedException failed) {
                return failed.response().code();
            }
            if (each instanceof KubernetesClientException refused && refused.getCode() > 0) {
                return refused.getCode();
            }
        }
        return 0;
    }

    public static boolean isForbidden(Throwable failure) {
        return code(failure) == 403;
    }

    /** The failure itself, without the wrapper that a CompletableFuture puts around it. */
    public static Throwable unwrap(Throwable failure) {
        return failure instanceof CompletionException && failure.getCause() != null ? failure.getCause() : failure;
    }

    /** Whether the API server itself answered 401 or 403. A proxy or a failed login returns no Status object. */
    public static boolean isAuthFailure(Throwable failure) {
        if (failure instanceof RequestFailedException failed) {
            ApiResponse response = failed.response();
            return (response.code() == 401 || response.code() == 403)
                    && response.json().path("kind").asText().equals("Status");
        }
        return failure.getCause() != null && isAuthFailure(failure.getCause());
    }

    /** The cause of a failure, in words that stay the same from one attempt to the next. A bug is also logged. */
    public static String describe(Throwable failure) {
        if (failure instanceof DroverException || failure instanceof RequestFailedException) {
            return String.valueOf(failure.getMessage());
        }
        if (UnexpectedFailureLog.isBug(failure)) {
            return describe(UnexpectedFailureLog.report(failure, "a client of an API server"));
        }
        if (failure instanceof TimeoutException) {
            return "the server did not answer in time";
        }
        if (failure instanceof KubernetesClientException refused && refused.getStatus() != null) {
            return requireNonNullElse(refused.getStatus().getMessage(), "HTTP " + refused.getCode());
        }
        if (failure.getCause() != null) {
            return describe(failure.getCause());
        }
        return requireNonNullElse(failure.getMessage(), failure.getClass().getSimpleName());
    }
}
