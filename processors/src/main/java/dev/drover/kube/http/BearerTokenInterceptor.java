package dev.drover.kube.http;

import dev.drover.kube.auth.RefreshingToken;
import io.fabric8.kubernetes.client.http.AsyncBody;
import io.fabric8.kubernetes.client.http.BasicBuilder;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.HttpResponse;
import io.fabric8.kubernetes.client.http.Interceptor;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Has fabric8's client send a token that can change. Its own interceptor answers a 401 with the same token again. */
record BearerTokenInterceptor(RefreshingToken token) implements Interceptor {
    static final String SCHEME = "Bearer ";

    private static final String HEADER = "authorization";

    @Override
    public void before(BasicBuilder builder, HttpRequest request, RequestTags tags) {
        String bearer = token.getToken();
        if (!bearer.isEmpty()) {
            builder.setHeader(HEADER, SCHEME + bearer);
        }
    }

    @Override
    public void after(
            HttpRequest request, HttpResponse<?> response, AsyncBody.@Nullable Consumer<List<ByteBuffer>> reader) {
        if (response.isSuccessful() || response.code() == 404) {
            token.accepted(sent(response));
        }
    }

    /** Asks for no repeat: fabric8's would pass by the fence, and can pick the connection that it has just reset. */
    @Override
    public CompletableFuture<Boolean> afterFailure(BasicBuilder builder, HttpResponse<?> response, RequestTags tags) {
        if (response.code() == 401) {
            token.refused(sent(response));
        }
        return CompletableFuture.completedFuture(false);
    }

    private static String sent(HttpResponse<?> response) {
        return tokenIn(response.request().header(HEADER));
    }

    /** Empty if the Authorization header has no token, as when an exec plugin gives only a client certificate. */
    static String tokenIn(@Nullable String header) {
        return header != null && header.startsWith(SCHEME) ? header.substring(SCHEME.length()) : "";
    }
}
