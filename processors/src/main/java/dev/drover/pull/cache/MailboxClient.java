package dev.drover.pull.cache;

import dev.drover.kube.ApiRequest;
import dev.drover.kube.ApiResponse;
import java.util.concurrent.CompletableFuture;

/** Sends one API request about a mailbox to the hub. The future never fails: a missing response has code 0. */
@FunctionalInterface
public interface MailboxClient {
    CompletableFuture<ApiResponse> send(ApiRequest request);
}
