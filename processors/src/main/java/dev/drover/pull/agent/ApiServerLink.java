package dev.drover.pull.agent;

import dev.drover.kube.ApiResponse;
import dev.drover.kube.http.KubeClient;
import dev.drover.pull.cache.MailboxWatches;
import dev.drover.pull.format.MailboxWrite;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;

/** The link of an agent whose mailbox is on the hub's API server. */
public record ApiServerLink(MailboxWatches watches, KubeClient hub) implements MailboxLink {

    @Override
    public boolean isRunning() {
        return watches.areRunning();
    }

    @Override
    public void start() {
        watches.start();
    }

    @Override
    public void stop() {
        watches.stop();
    }

    @Override
    public boolean canRenew() {
        return watches.syncedSince().isPresent();
    }

    @Override
    public OptionalLong syncedSince() {
        return watches.syncedSince();
    }

    @Override
    public Optional<Throwable> failure() {
        return watches.failure();
    }

    @Override
    public CompletableFuture<ApiResponse> write(String edge, MailboxWrite write) {
        return hub.send(write.request(edge));
    }

    @Override
    public void close() {
        watches.close();
    }
}
