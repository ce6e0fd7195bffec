package dev.drover.kube.http;

import dev.drover.core.DroverException;
import java.io.ByteArrayOutputStream;

/** A reader that keeps a whole response, up to a limit. */
public final class BodyBuffer implements HttpCall.Reader {
    private final ByteArrayOutputStream body = new ByteArrayOutputStream();
    private final int limit;

    public BodyBuffer(int limit) {
        this.limit = limit;
    }

    @Override
    public boolean onStart() {
        return false;
    }

    @Override
    public void onChunk(byte[] bytes) {
        if (bytes.length > limit - body.size()) {
            throw new DroverException("the server's answer is larger than " + (limit >> 20) + " MiB");
        }
        body.writeBytes(bytes);
    }

    public byte[] bytes() {
        return body.toByteArray();
    }
}
