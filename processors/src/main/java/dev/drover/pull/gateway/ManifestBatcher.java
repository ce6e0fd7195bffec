package dev.drover.pull.gateway;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.drover.core.ObjectKey;
import dev.drover.pull.format.WorkManifest;
import dev.drover.pull.gateway.protocol.GatewayMessage;
import dev.drover.pull.gateway.protocol.MessageCompressor;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * Turns manifests into compressed messages, which are made and held once for all the edges that get the same. Where a
 * message ends depends on the names of the copies, so a copy that differs between edges changes only its own message.
 * Thread-safe.
 */
final class ManifestBatcher {

    private static final int MAX_BYTES = 64 * 1024;

    /** About one name in this many ends a message. */
    private static final int MEAN_MANIFESTS = 16;

    private final MessageCompressor compressor;

    /** A message lives for as long as any connection has yet to send it. */
    private final Cache<List<String>, byte[]> messages =
            Caffeine.newBuilder().weakValues().executor(Runnable::run).build();

    ManifestBatcher(MessageCompressor compressor) {
        this.compressor = compressor;
    }

    /** No message mixes namespaces, or its size could tell one team what another's Secret holds. */
    List<byte[]> messagesOf(List<WorkManifest> manifests) {
        List<WorkManifest> sorted = new ArrayList<>(manifests);
        sorted.sort(Comparator.comparing(WorkManifest::key));
        List<byte[]> all = new ArrayList<>();
        int from = 0;
        int bytes = 0;
        for (int end = 1; end <= sorted.size(); end++) {
            ObjectKey last = sorted.get(end - 1).key();
            bytes += sorted.get(end - 1).size();
            if (end == sorted.size()
                    || bytes >= MAX_BYTES
                    || last.hashCode() % MEAN_MANIFESTS == 0
                    || !last.namespace().equals(sorted.get(end).key().namespace())) {
                all.add(messageOf(sorted.subList(from, end)));
                from = end;
                bytes = 0;
            }
        }
        return all;
    }

    private byte[] messageOf(List<WorkManifest> batch) {
        return messages.get(
                batch.stream().map(WorkManifest::digest).toList(),
                digests -> compressor.compress(new GatewayMessage.Manifests(batch).toText()));
    }
}
