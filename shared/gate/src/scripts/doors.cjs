// @ts-check
// Loaded into every Node process of a job that has doors (see sandbox/doors.rs).
"use strict";

const net = require("node:net");

/** @type {{ exits: Record<string, net.SocketConnectOpts>, serves: boolean }} */
const { exits, serves } = require("./doors.json");

const ENTRANCE = 3;
const LOOPBACK = new Set([undefined, "localhost", "127.0.0.1"]);

const { connect } = net.Socket.prototype;
net.Socket.prototype.connect = function (/** @type {any[]} */ ...args) {
  // net.connect, and so fetch and http, pass the options and the callback as one array.
  const holder = Array.isArray(args[0]) ? args[0] : args;
  const options = holder[0];
  const exit = LOOPBACK.has(options?.host) && exits[options?.port];
  if (exit) holder[0] = { ...options, ...exit };
  return Reflect.apply(connect, this, args);
};

if (serves) {
  const { listen } = net.Server.prototype;
  const port = Number(process.env.PORT);
  net.Server.prototype.listen = function (/** @type {any[]} */ ...args) {
    if (Number(args[0]?.port ?? args[0]) !== port) return Reflect.apply(listen, this, args);
    // The server believes that it has the port, so the addresses that it hands out are right.
    this.address = () => ({ address: "127.0.0.1", family: "IPv4", port });
    this.prependListener("connection", (socket) => {
      Object.defineProperty(socket, "remoteAddress", { value: "127.0.0.1" });
    });
    return Reflect.apply(listen, this, [{ fd: ENTRANCE }, args.find((arg) => typeof arg === "function")]);
  };
}
