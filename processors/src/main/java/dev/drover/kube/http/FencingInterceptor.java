package dev.drover.kube.http;

import dev.drover.core.DroverException;
import io.fabric8.kubernetes.client.http.BasicBuilder;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.HttpResponse;
import io.fabric8.kubernetes.client.http.Interceptor;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;

/** The last step before each request of a client, also one from a user's route: it stops a write at the fence. */
record FencingInterceptor(BooleanSupplier mayWrite, RetryAfterThrottle throttle) implements Interceptor {
    @Override
    public void before(BasicBuilder builder, HttpRequest request, RequestTags tags) {
        admit(request.method());
    }

    void admit(String method) {
        if (!method.equals("GET") && !mayWrite.getAsBoolean()) {
            throw new DroverException("this process no longer holds the Lease");
        }
    }

    @Override
    public CompletableFuture<Boolean> afterFailure(BasicBuilder builder, HttpResponse<?> response, RequestTags tags) {
        if (response.code() == 429) {
            throttle.heard(response.header("Retry-After"), Instant.now());
        }
        return CompletableFuture.completedFuture(false);
    }
}
