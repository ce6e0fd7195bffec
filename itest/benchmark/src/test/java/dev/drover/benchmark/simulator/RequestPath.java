package dev.drover.benchmark.simulator;

import java.util.List;

/** The resource, namespace and name in a request's URL path. A part that the path lacks is empty. */
record RequestPath(SimulatedResource type, String namespace, String name) {
    static RequestPath parse(String path) {
        List<String> parts = List.of(path.split("/"));
        int from = path.startsWith("/api/") ? 3 : 4;
        if (!(path.startsWith("/api/") || path.startsWith("/apis/")) || parts.size() <= from) {
            throw StatusException.unknownResource();
        }
        String apiVersion = String.join("/", parts.subList(2, from));
        boolean isScoped = parts.size() > from + 2 && parts.get(from).equals("namespaces");
        List<String> rest = parts.subList(isScoped ? from + 2 : from, parts.size());
        SimulatedResource type = SimulatedResource.find(apiVersion, rest.get(0))
                .filter(found -> rest.size() <= 2)
                .orElseThrow(StatusException::unknownResource);
        return new RequestPath(type, isScoped ? parts.get(from + 1) : "", rest.size() > 1 ? rest.get(1) : "");
    }

    static RequestPath ofNamespace(String name) {
        return new RequestPath(SimulatedResource.NAMESPACE, "", name);
    }

    /** Returns the key by which a list response orders its objects. */
    String key() {
        return namespace + "/" + name;
    }
}
