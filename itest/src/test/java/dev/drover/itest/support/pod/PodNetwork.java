package dev.drover.itest.support.pod;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.itest.support.ObjectRef;
import dev.drover.itest.support.TestCluster;
import dev.drover.sandbox.Ports;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Maps the ports of one namespace's pods and Services to loopback. Pods that name the same port share one. */
public final class PodNetwork {
    private static final Pattern LISTENER = Pattern.compile("(?:0\\.0\\.0\\.0|127\\.0\\.0\\.1):(\\d+)");

    private final TestCluster host;
    private final String namespace;
    private final Pattern service;
    private final Deque<Integer> free = new ArrayDeque<>(Ports.free(8));
    private final Map<Integer, Integer> ports = new HashMap<>();

    PodNetwork(TestCluster host, String namespace) {
        this.host = host;
        this.namespace = namespace;
        this.service = Pattern.compile("([-\\w]+)\\." + namespace + "\\.svc:(\\d+)");
    }

    /** Returns the loopback address that stands for a pod's port. */
    public String address(int port) {
        return Ports.LOOPBACK + ":" + local(port);
    }

    /** Returns the loopback address of a container's port, which is given by name or by number as in a probe. */
    public String address(JsonNode container, JsonNode port) {
        return address(number(Stream.of(container), port));
    }

    /** Rewrites a container's argument or variable, so that it listens on and connects to loopback. */
    String rewriteSetting(JsonNode container, String setting) {
        String moved = LISTENER.matcher(setting).replaceAll(found -> address(Integer.parseInt(found.group(1))));
        for (JsonNode port : container.path("ports")) {
            int number = port.path("containerPort").asInt();
            moved = moved.replaceFirst("(?<=^|port=)" + number + "$", String.valueOf(local(number)));
        }
        return rewriteServiceAddresses(moved).replaceFirst("(?<=^|=)0\\.0\\.0\\.0$", Ports.LOOPBACK);
    }

    /** Replaces each Service's address in a text by the loopback address of the port behind the Service. */
    String rewriteServiceAddresses(String text) {
        return service.matcher(text)
                .replaceAll(found -> addressOfService(found.group(1), Integer.parseInt(found.group(2))));
    }

    /**
     * Returns the loopback address behind a Service. Fails unless it selects one workload's pods, and a port of theirs.
     */
    public String addressOfService(String name, int port) {
        JsonNode spec =
                host.get(new ObjectRef("v1", "Service", namespace, name)).required("spec");
        List<JsonNode> selected = Stream.of("Deployment", "StatefulSet")
                .flatMap(kind -> host.listLike(new ObjectRef("apps/v1", kind, namespace, "")).stream())
                .map(workload -> workload.at("/spec/template"))
                .filter(pod -> pod.at("/metadata/labels")
                        .properties()
                        .containsAll(spec.path("selector").properties()))
                .toList();
        assertThat(selected).as("the workloads behind the Service %s", name).hasSize(1);
        JsonNode target = spec.path("ports")
                .valueStream()
                .filter(each -> each.path("port").asInt() == port)
                .findFirst()
                .orElseThrow(() -> new AssertionError("the Service " + name + " has no port " + port))
                .path("targetPort");
        return address(number(selected.get(0).at("/spec/containers").valueStream(), target));
    }

    private static int number(Stream<JsonNode> containers, JsonNode port) {
        return containers
                .flatMap(container -> container.path("ports").valueStream())
                .filter(each -> port.equals(each.get("name")) || port.equals(each.get("containerPort")))
                .findFirst()
                .orElseThrow(() -> new AssertionError("no container declares the port " + port))
                .path("containerPort")
                .asInt();
    }

    private int local(int port) {
        return ports.computeIfAbsent(port, unused -> free.pop());
    }
}
