package dev.drover.mailbox;

import dev.drover.kube.Reply;
import dev.drover.kube.Request;
import java.util.concurrent.CompletableFuture;

/** Sends one request about a mailbox to the hub. It never fails: no answer is a reply too. */
@FunctionalInterface
public interface Postman {
    CompletableFuture<Reply> send(Request request);
}
