package dev.drover.kube.http;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Coordinates the stall probes of all watches on one API server: it limits how many run at once, and makes every watch
 * suspect when one has stalled. {@link KubeClient} reports writes to it, and the detectors call it from any thread.
 */
public final class WatchStallMonitor {
    /** The stall detector of one watch. */
    public interface Detector {
        /** A write that was sent at this time has succeeded, so the watch of its kind should get an event. */
        void onWrite(String path, long sentNanos);

        /** Makes a probe due at the next check, since no event is known to be on its way. */
        void suspectNow();
    }

    private final Set<Detector> detectors = ConcurrentHashMap.newKeySet();

    @GuardedBy("this")
    private int probesInFlight;

    public void add(Detector detector) {
        detectors.add(detector);
    }

    public void remove(Detector detector) {
        detectors.remove(detector);
    }

    public void onWrite(String path, long sentNanos) {
        detectors.forEach(detector -> detector.onWrite(path, sentNanos));
    }

    public void suspectAll() {
        detectors.forEach(Detector::suspectNow);
    }

    /** With HTTP/1.1 each probe takes a connection, so routine probes run for a quarter of the watches at a time. */
    public synchronized boolean tryStartProbe(boolean isRoutine) {
        if (isRoutine && probesInFlight > 0 && probesInFlight * 4 >= detectors.size()) {
            return false;
        }
        probesInFlight++;
        return true;
    }

    public synchronized void endProbe() {
        probesInFlight--;
    }
}
