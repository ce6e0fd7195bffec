package dev.drover.pull.cache;

import dev.drover.kube.http.ApiRequest;
import dev.drover.kube.http.ApiResponse;
import java.util.concurrent.CompletableFuture;

/** Sends one request about a mailbox to the hub. It never fails: no answer is a reply too. */
@FunctionalInterface
public interface MailboxClient {
    CompletableFuture<ApiResponse> send(ApiRequest request);
}
