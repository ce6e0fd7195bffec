package dev.drover.benchmark.gateway;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.drover.benchmark.simulator.SimulatedDeploymentController;
import dev.drover.benchmark.workload.JsonBytes;
import dev.drover.core.Kind;
import dev.drover.core.copy.ObservedCopy;
import dev.drover.edge.watch.ObservedCopyMapper;
import dev.drover.edge.watch.ValueInterner;
import dev.drover.pull.format.AgentCopyStatus;
import dev.drover.pull.format.WorkManifest;
import dev.drover.pull.gateway.protocol.GatewayMessage;
import dev.drover.pull.gateway.protocol.MessageCompressor;
import dev.drover.pull.gateway.protocol.MessageReader;
import dev.drover.pull.gateway.protocol.ProtocolLimits;
import dev.drover.pull.gateway.protocol.ReadMessage;
import dev.drover.pull.gateway.protocol.ReportLines;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.List;

/**
 * Parses and builds the messages of simulated agents. What is the same for many agents is worked out once, because the
 * simulator shares the machine with Drover. Each report has the time of its own second, as an edge's would.
 */
final class SharedMessages {
    private static final int SMALLEST_CACHED_BYTES = 600;

    private record ReportKey(String digest, long count, long second, boolean arePodsReady) {}

    private record ReportsKey(long version, List<String> lines) {}

    private final MessageCompressor compressor = new MessageCompressor();
    private final MessageReader reader = new MessageReader();
    private final Cache<ByteBuffer, GatewayMessage> manifests = cache();
    private final Cache<ReportKey, String> lines = cache();
    private final Cache<ReportsKey, List<byte[]>> reports = cache();
    private final Cache<List<String>, List<byte[]>> held = cache();
    private final Cache<List<String>, byte[]> lists = cache();
    private final Cache<ReadMessage.Data, byte[]> data = cache();

    private static <K, V> Cache<K, V> cache() {
        return Caffeine.newBuilder().maximumSize(5000).executor(Runnable::run).build();
    }

    byte[] compress(String text) {
        return compressor.compress(text);
    }

    GatewayMessage read(byte[] compressed) {
        ByteBuffer key = ByteBuffer.wrap(compressed);
        GatewayMessage message = compressed.length < SMALLEST_CACHED_BYTES ? null : manifests.getIfPresent(key);
        if (message == null) {
            message = reader.read(compressor.decompress(compressed, ProtocolLimits.GATEWAY_MESSAGE_BYTES));
            if (message instanceof GatewayMessage.Manifests) {
                manifests.put(key, message);
            }
        }
        return message;
    }

    List<byte[]> held(List<WorkManifest> all) {
        return held.get(
                all.stream().map(WorkManifest::digest).sorted().toList(),
                digests -> GatewayMessage.Held.of(all.stream()
                                .map(manifest -> new GatewayMessage.HeldOrder(manifest.header(), false))
                                .toList())
                        .stream()
                        .map(message -> compress(message.toText()))
                        .toList());
    }

    byte[] list(List<WorkManifest> items) {
        return lists.get(items.stream().map(WorkManifest::digest).sorted().toList(), digests -> {
            ObjectNode list = JsonBytes.object();
            list.putObject("metadata");
            list.putArray("items")
                    .addAll(items.stream().map(item -> item.put().body().tree()).toList());
            return JsonBytes.bytes(list);
        });
    }

    byte[] compress(ReadMessage message) {
        return message instanceof ReadMessage.Data part
                ? data.get(part, same -> compress(part.toText()))
                : compress(message.toText());
    }

    List<byte[]> reports(long version, List<String> all) {
        return reports.get(
                new ReportsKey(version, all),
                key -> List.of(compress(
                        new GatewayMessage.Reports(version, List.of()).toText() + "\n" + String.join("\n", all))));
    }

    String reportLine(WorkManifest manifest, long count, boolean arePodsReady) {
        long second = System.currentTimeMillis() / 1000;
        return lines.get(new ReportKey(manifest.digest(), count, second, arePodsReady), key -> {
            ObjectNode copy = manifest.put().stamped(count);
            copy.withObject("/metadata")
                    .put("generation", 1)
                    .put("creationTimestamp", Instant.ofEpochSecond(second).toString());
            if (manifest.key().kind().name().equals("Deployment")) {
                copy.set("status", SimulatedDeploymentController.status(copy, arePodsReady));
            } else if (manifest.key().is(Kind.NAMESPACE)) {
                copy.putObject("status").put("phase", "Active");
            }
            ObservedCopy observed = ObservedCopyMapper.of(manifest.key(), copy, new ValueInterner());
            return ReportLines.write(
                    new AgentCopyStatus(manifest.key(), manifest.digest(), true, null, observed, null, ""));
        });
    }
}
