"""A browser's SDP and trickled candidates, after the address filter, against aiortc's."""

from google.protobuf.json_format import MessageToDict

from harness.browser import chromium
from harness.system import eventually
from harness.voices import Voice
from tests.voice.support import Caller, room_of
from trickhall.api.voice.v1.call_pb2 import Candidate

PAGE = """() => {
    const sound = new AudioContext(), tone = new OscillatorNode(sound, {frequency: 900});
    const {stream} = tone.connect(new GainNode(sound, {gain: 0.3}))
        .connect(sound.createMediaStreamDestination());
    tone.start();
    const links = {};

    window.negotiate = async ([peer, iceServers, offer]) => {
        const link = new RTCPeerConnection({iceServers, iceTransportPolicy: 'relay'});
        const found = [], ear = new AnalyserNode(sound, {fftSize: 8192});
        links[peer] = {link, ear};
        link.addTrack(stream.getTracks()[0], stream);
        link.ontrack = ({track}) => {
            const srcObject = new MediaStream([track]);
            links[peer].audio = Object.assign(new Audio(), {srcObject, autoplay: true});
            sound.createMediaStreamSource(srcObject).connect(ear);
        };
        const gathered = new Promise((resolve) => {
            link.onicecandidate = (e) => e.candidate ? found.push(e.candidate.toJSON()) : resolve();
        });
        if (offer) await link.setRemoteDescription({type: 'offer', sdp: offer});
        const description = await (offer ? link.createAnswer() : link.createOffer());
        await link.setLocalDescription(description);
        await gathered;
        return [description.sdp, found];
    };
    window.accept = ([peer, sdp]) => links[peer].link.setRemoteDescription({type: 'answer', sdp});
    window.tones = () => Object.values(links).map(({ear}) => {
        const levels = new Float32Array(ear.frequencyBinCount);
        ear.getFloatFrequencyData(levels);
        const hertz = levels.indexOf(Math.max(...levels)) * sound.sampleRate / ear.fftSize;
        return Math.round(hertz / 50) * 50;
    });
}"""


async def test_chromium_offers_to_one_aiortc_peer_and_answers_another(spread_guests):
    early, browser_user, late = clients = await spread_guests(3)
    room = await room_of(clients, public=True)
    caller, voices = Caller(browser_user, room), [Voice(400), Voice(650)]

    async def negotiate(peer_id, attempt, offer=None):
        servers = [MessageToDict(server) for server in call.state.ice_servers]
        sdp, found = await page.evaluate("(a) => negotiate(a)", [peer_id, servers, offer])
        assert found
        assert "a=candidate" not in sdp
        await caller.send(peer_id, attempt=attempt, **{"answer" if offer else "offer": sdp})
        for each in found:
            candidate = Candidate(
                candidate=each["candidate"],
                sdp_mid=each["sdpMid"],
                sdp_m_line_index=each["sdpMLineIndex"],
            )
            await caller.send(peer_id, attempt=attempt, candidate=candidate)

    async def all_hear_all():
        while call.items:
            received = call.items.pop(0)
            peer_id, signal = received.from_peer_id, received.signal
            if signal.offer:
                await negotiate(peer_id, signal.attempt, signal.offer)
            else:
                await page.evaluate("(a) => accept(a)", [peer_id, signal.answer])
        heard = [voice.tones().get(browser_user.player_id) for voice in voices]
        return heard == [900, 900] and await page.evaluate("tones()") == [400, 650]

    async with chromium() as browser:
        page = await browser.new_page()
        await page.click("html")
        await page.evaluate(PAGE)
        async with early.call(room, voices[0]) as first, caller.joined() as call:
            await negotiate(first.state.peer_id, attempt=1)
            async with late.call(room, voices[1]):
                await eventually(all_hear_all, 60)
