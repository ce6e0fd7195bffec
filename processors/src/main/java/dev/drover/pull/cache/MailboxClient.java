package dev.drover.pull.cache;

import dev.drover.kube.ApiResponse;
import dev.drover.pull.format.MailboxWrite;
import java.util.concurrent.CompletableFuture;

/** Makes one write to a mailbox. The future never fails: a missing response has code 0. */
@FunctionalInterface
public interface MailboxClient {
    CompletableFuture<ApiResponse> write(String edge, MailboxWrite write);
}
